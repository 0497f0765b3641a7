package dev.snowmelt.sandbox;

import dev.snowmelt.sandbox.bigquery.BigQueryApi;
import dev.snowmelt.sandbox.bigquery.Project;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Servers;
import dev.snowmelt.sandbox.pubsub.Broker;
import dev.snowmelt.sandbox.pubsub.Eventarc;
import dev.snowmelt.sandbox.pubsub.PubSubServer;
import dev.snowmelt.sandbox.snowflake.Account;
import dev.snowmelt.sandbox.snowflake.Importer;
import dev.snowmelt.sandbox.snowflake.SnowflakeApi;
import dev.snowmelt.sandbox.storage.ObjectStore;
import dev.snowmelt.sandbox.storage.SecretsApi;
import dev.snowmelt.sandbox.storage.StorageApi;
import dev.snowmelt.sandbox.store.Store;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The services on four loopback ports, Secret Manager on Cloud Storage's, with their state in one folder. A restart keeps the state and the ports. */
public final class Sandbox implements AutoCloseable {
    private final FileChannel lock;
    private final Hooks hooks = new Hooks();
    private final Store store;
    private final Servers servers;
    private final Account account;
    private final Eventarc eventarc;
    private final Ports ports;

    public record Ports(int snowflake, int bigquery, int storage, int pubsub) {}

    public Sandbox(Path folder) throws IOException {
        lock = lock(Files.createDirectories(folder).resolve("lock"));
        store = new Store(folder);
        servers = new Servers(hooks);
        Broker broker = new Broker(store, hooks);
        ObjectStore objects = new ObjectStore(store, broker, folder.resolve("objects"));
        account = new Account(store, objects);
        eventarc = new Eventarc(broker, servers.workers());
        SnowflakeApi snowflake = new SnowflakeApi(account, hooks, servers.workers());
        StorageApi storage = new StorageApi(objects);
        SecretsApi secrets = new SecretsApi(store.ledger());
        Ports before = store.ledger().get(Ports.class, "").orElse(new Ports(0, 0, 0, 0));
        ports = new Ports(
                listen(before.snowflake(), servers.blocking("snowflake", snowflake)),
                listen(
                        before.bigquery(),
                        servers.blocking(
                                "bigquery", new BigQueryApi(new Project(store), objects, hooks, servers.workers()))),
                listen(
                        before.storage(),
                        servers.blocking("storage", call -> secrets.answer(call).orElseGet(() -> storage.apply(call)))),
                listen(before.pubsub(), new PubSubServer(broker, servers)));
        store.ledger().put("", ports);
        servers.vertx().setPeriodic(500, timer -> snowflake.runSchedules());
        servers.vertx().setPeriodic(5_000, timer -> servers.workers().execute(store::collect));
    }

    private static FileChannel lock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                return channel;
            }
        } catch (OverlappingFileLockException e) {
            // This process has it.
        }
        channel.close();
        throw new IOException(
                "A sandbox is already running in " + file.getParent() + ". Stop it, or use another folder.");
    }

    private int listen(int port, Handler<HttpServerRequest> handler) throws IOException {
        try {
            return servers.listen(port, handler);
        } catch (IOException taken) {
            return servers.listen(0, handler);
        }
    }

    public static URI url(int port) {
        return URI.create("http://" + Servers.HOST + ":" + port);
    }

    public Ports ports() {
        return ports;
    }

    public Hooks hooks() {
        return hooks;
    }

    /** Fills Snowflake tables from files. */
    public Importer importer() {
        return new Importer(account);
    }

    /** Delivers a topic's messages to a function, as an Eventarc trigger does. */
    public void triggerOnTopic(String name, String topic, URI function) {
        eventarc.trigger(name, "projects/" + Project.ID + "/topics/" + topic, function);
    }

    /** The same, as a push subscription does. */
    public void push(String name, String topic, String filter, URI function) {
        eventarc.push(name, "projects/" + Project.ID + "/topics/" + topic, filter, function);
    }

    public void triggerOnBucket(String name, String bucket, URI function) {
        eventarc.trigger(name, Eventarc.topicOf(bucket), function);
    }

    @Override
    public void close() throws IOException {
        try (lock;
                store) {
            servers.close();
        }
    }
}
