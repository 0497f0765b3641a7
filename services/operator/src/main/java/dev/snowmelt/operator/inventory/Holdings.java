package dev.snowmelt.operator.inventory;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.operator.setup.OwnFiles;
import dev.snowmelt.sql.translate.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a source has told so far. The maps go by an object's name, spelled out. */
public final class Holdings {
    final List<Found> objects = new ArrayList<>();
    final List<Inventory.Grant> grants = new ArrayList<>();
    final Map<String, String> owners = new HashMap<>();
    final Map<String, Long> bytes = new HashMap<>();
    final Set<String> suspended = new HashSet<>();
    final Set<String> clones = new HashSet<>();

    /** These three go by the name without its quotes, as the usage views give it. */
    final SetMultimap<String, String> readers = TreeMultimap.create();

    final SetMultimap<String, String> writers = TreeMultimap.create();
    final Map<String, String> lastRead = new HashMap<>();

    /** What could not be read, and so may be missing. */
    final List<String> gaps = new ArrayList<>();
    /** What is not known of the objects. */
    final List<String> notes = new ArrayList<>();

    boolean knowsReaders;
    CostModel.@Nullable Usage usage;

    static String spell(List<String> name) {
        return name.stream().map(NamePart::spell).collect(joining("."));
    }

    /** Each definition as a file. Tables lie apart, since running their translation would empty their copies. */
    public Map<String, String> definitions() {
        Map<String, String> files = new TreeMap<>();
        objects.stream()
                .filter(object -> !object.definition().isEmpty())
                .forEach(object -> files.merge(
                        (object.kind().matches("TABLE|CLONE") ? "tables/" : "sql/")
                                + object.name().stream().map(OwnFiles::fileName).collect(joining("/")) + ".sql",
                        Secrets.hide(object.definition()) + ";\n",
                        (first, overload) -> first + "\n" + overload));
        return files;
    }
}
