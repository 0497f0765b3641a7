package dev.snowmelt.sandbox.storage;

import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.store.Ledger;
import java.util.Map;
import java.util.Optional;

/** Secret Manager's REST API, as far as a pointer needs it. Only a secret's latest version is kept. */
public record SecretsApi(Ledger ledger) {
    private static final String SECRETS = "/v1/(projects/[^/]+/secrets)";

    /** @param data in base64 */
    record Secret(int version, String data) {}

    /** Empty for a call that is not Secret Manager's. */
    public Optional<Reply> answer(Call call) {
        return call.route("POST", SECRETS)
                .map(path -> save(path.get(0) + "/" + call.query().get("secretId"), new Secret(0, "")))
                .or(() -> call.route("POST", SECRETS + "/([^/:]+):addVersion")
                        .map(path -> ledger.atomically(() -> {
                            String name = String.join("/", path);
                            return save(
                                    name,
                                    new Secret(
                                            secret(name).version() + 1,
                                            call.json().at("/payload/data").asText()));
                        })))
                .or(() -> call.route("GET", SECRETS + "/([^/]+)/versions/latest:access")
                        .map(path -> access(String.join("/", path))));
    }

    private Reply access(String name) {
        Secret secret = secret(name);
        if (secret.version() == 0) {
            throw Refused.notFound("a version of " + name);
        }
        return Reply.ok(
                Map.of("name", name + "/versions/" + secret.version(), "payload", Map.of("data", secret.data())));
    }

    private Reply save(String name, Secret secret) {
        ledger.put(name, secret);
        return Reply.ok(Map.of("name", name + (secret.version() == 0 ? "" : "/versions/" + secret.version())));
    }

    private Secret secret(String name) {
        return ledger.get(Secret.class, name).orElseThrow(() -> Refused.notFound("secret " + name));
    }
}
