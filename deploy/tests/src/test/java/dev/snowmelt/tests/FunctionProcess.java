package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A packaged function under Google's invoker, with the Java options that Terraform gives it. */
record FunctionProcess(Process process, int port, Path output) implements AutoCloseable {
    static final String PUSH = "dev.snowmelt.function.PushFunction";
    static final String EVENTARC = "io.quarkus.funqy.gcp.functions.FunqyCloudEventsFunction";

    static FunctionProcess start(Service service, String entryPoint, Rig rig) throws IOException {
        return start(
                Rig.ROOT.resolve("services/%1$s/target/deployment/%1$s-0.1.0-runner.jar".formatted(service.label())),
                entryPoint,
                rig);
    }

    static FunctionProcess start(Path jar, String entryPoint, Rig rig) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        ProcessBuilder function = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:MaxRAM=1g",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-jar",
                Rig.ROOT.resolve("deploy/tests/target/dependency/invoker.jar").toString(),
                "--classpath",
                jar.toString(),
                "--target",
                entryPoint,
                "--port",
                "" + port);
        function.environment()
                .put("JAVA_TOOL_OPTIONS", Rights.DEPLOYED.get("java_options").asText());
        function.environment().put("SNOWMELT_MIGRATION", rig.stack.file().toString());
        Path output = Rig.ROOT.resolve("deploy/tests/target/" + jar.getFileName() + ".log");
        return new FunctionProcess(
                function.redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start(),
                port,
                output);
    }

    /** The lines that it has written as JSON. */
    List<JsonNode> log() throws IOException {
        return Files.readAllLines(output).stream()
                .filter(line -> line.startsWith("{"))
                .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
