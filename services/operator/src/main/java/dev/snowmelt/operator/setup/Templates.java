package dev.snowmelt.operator.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.quarkus.qute.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Fills in a Qute template that lies beside a class. It quotes nothing. */
public final class Templates {
    private static final Engine ENGINE = Engine.builder()
            .addDefaults()
            .addValueResolver(new io.quarkus.qute.ReflectionValueResolver())
            .build();

    private Templates() {}

    public static String render(Class<?> beside, String name, Map<String, ?> values) {
        try {
            return ENGINE.parse(Resources.toString(Resources.getResource(beside, name + ".qute"), UTF_8))
                    .render(values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
