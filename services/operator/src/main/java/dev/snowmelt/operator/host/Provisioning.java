package dev.snowmelt.operator.host;

import static java.util.Objects.requireNonNullElse;

import com.google.api.gax.rpc.AlreadyExistsException;
import com.google.api.gax.rpc.ApiException;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.NotificationInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import com.google.iam.v1.Binding;
import com.google.iam.v1.GetIamPolicyRequest;
import com.google.iam.v1.Policy;
import com.google.iam.v1.SetIamPolicyRequest;
import com.google.pubsub.v1.ExpirationPolicy;
import com.google.pubsub.v1.RetryPolicy;
import com.google.pubsub.v1.Subscription;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Service;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** Creates the buckets, topics and subscriptions that {@code serve} needs. What exists is left as it is. */
public final class Provisioning {
    private final Deployment deployment;
    private final Migration migration;
    private final Map<String, String> labels;

    public Provisioning(Deployment deployment) {
        this.deployment = deployment;
        migration = deployment.migration();
        labels = Map.of(Names.LABEL, migration.name());
    }

    public void createBucketsAndTopics() throws IOException {
        PubSub pubSub = deployment.pubSub();
        try (var topics = pubSub.topics()) {
            for (Topic topic : Topic.values()) {
                unlessThere(
                        "topic " + pubSub.topic(topic),
                        () -> topics.createTopic(com.google.pubsub.v1.Topic.newBuilder()
                                .setName(pubSub.topic(topic))
                                .putAllLabels(labels)
                                .build()));
            }
            try {
                Migration.Buckets buckets = migration.buckets();
                createBucket(buckets.log(), false);
                createBucket(buckets.staging(), false);
                notifyOf(
                        buckets.staging(),
                        Names.batchesPrefix(migration.name()),
                        topics,
                        pubSub.topic(Topic.STAGED_FILES));
                if (buckets.incoming() != null) {
                    createBucket(buckets.incoming(), true);
                    notifyOf(buckets.incoming(), "", topics, pubSub.topic(Topic.STAGED_FILES));
                }
            } catch (StorageException | ApiException e) {
                throw new Fault(
                        Fault.Kind.DENIED, "The buckets and their notification cannot be created: " + e.getMessage());
            }
        }
    }

    public void createSubscriptions(Set<Service> services) throws IOException {
        PubSub pubSub = deployment.pubSub();
        try (var subscriptions = pubSub.subscriptions()) {
            for (Service service : services) {
                for (Topic topic : service.topics()) {
                    // An empty expiration policy keeps an idle subscription for good.
                    Subscription subscription = Subscription.newBuilder()
                            .setName(pubSub.subscription(service, topic))
                            .setTopic(pubSub.topic(topic))
                            .setFilter(service.filter(topic))
                            .putAllLabels(labels)
                            .setAckDeadlineSeconds(60)
                            .setExpirationPolicy(ExpirationPolicy.getDefaultInstance())
                            .setRetryPolicy(RetryPolicy.getDefaultInstance())
                            .build();
                    unlessThere(
                            "a subscription to " + subscription.getTopic(),
                            () -> subscriptions.createSubscription(subscription));
                }
            }
        }
    }

    private void createBucket(String name, boolean versioned) {
        Storage storage = deployment.storage("operator");
        if (storage.get(name) == null) {
            storage.create(BucketInfo.newBuilder(name)
                    .setLabels(labels)
                    .setLocation(migration.target().location())
                    .setVersioningEnabled(versioned)
                    .setIamConfiguration(BucketInfo.IamConfiguration.newBuilder()
                            .setIsUniformBucketLevelAccessEnabled(true)
                            .setPublicAccessPrevention(BucketInfo.PublicAccessPrevention.ENFORCED)
                            .build())
                    .build());
        }
    }

    /** Cloud Storage publishes as its own service agent, which must be let in first. */
    private void notifyOf(String bucket, String prefix, TopicAdminClient topics, String topic) {
        Storage storage = deployment.storage("operator");

        if (storage.listNotifications(bucket).stream()
                .anyMatch(known -> known.getTopic().endsWith(topic)
                        && prefix.equals(requireNonNullElse(known.getObjectNamePrefix(), "")))) {
            return;
        }
        String agent = "serviceAccount:"
                + storage.getServiceAccount(migration.target().project()).getEmail();
        Policy policy = topics.getIamPolicy(
                GetIamPolicyRequest.newBuilder().setResource(topic).build());
        topics.setIamPolicy(SetIamPolicyRequest.newBuilder()
                .setResource(topic)
                .setPolicy(policy.toBuilder()
                        .addBindings(Binding.newBuilder()
                                .setRole("roles/pubsub.publisher")
                                .addMembers(agent)))
                .build());
        storage.createNotification(
                bucket,
                NotificationInfo.newBuilder(topic)
                        .setEventTypes(NotificationInfo.EventType.OBJECT_FINALIZE)
                        .setObjectNamePrefix(prefix)
                        .setPayloadFormat(NotificationInfo.PayloadFormat.JSON_API_V1)
                        .build());
    }

    private static void unlessThere(String what, Runnable create) {
        try {
            create.run();
        } catch (AlreadyExistsException e) {
            // It is used as it is.
        } catch (ApiException e) {
            throw new Fault(
                    Fault.Kind.DENIED,
                    "Creating " + what + " failed (" + e.getStatusCode().getCode()
                            + "). `snowmelt serve --create` makes the topics, and needs the Pub/Sub Admin role.");
        }
    }
}
