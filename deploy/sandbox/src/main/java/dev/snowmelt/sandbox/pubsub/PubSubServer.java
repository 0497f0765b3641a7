package dev.snowmelt.sandbox.pubsub;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.StreamingPullRequest;
import com.google.pubsub.v1.StreamingPullResponse;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Servers;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** gRPC and REST on one port, as Google's emulator has them. */
public final class PubSubServer implements Handler<HttpServerRequest> {
    private final Broker broker;
    private final PubSubApi api;
    private final ExecutorService workers;
    private final GrpcServer grpc;
    private final Handler<HttpServerRequest> rest;

    public PubSubServer(Broker broker, Servers servers) {
        this.broker = broker;
        api = new PubSubApi(broker);
        workers = servers.workers();
        rest = servers.blocking("pubsub", api::rest);
        grpc = GrpcServer.server(servers.vertx()).callHandler(call -> {
            if (call.methodName().equals("StreamingPull")) {
                stream(call);
            } else {
                call.handler(request -> workers.execute(() -> answer(
                        call,
                        () -> call.response().end(Buffer.buffer(api.grpc(call.methodName(), request.getBytes()))))));
            }
        });
    }

    @Override
    public void handle(HttpServerRequest request) {
        (String.valueOf(request.getHeader("content-type")).startsWith("application/grpc") ? grpc : rest)
                .handle(request);
    }

    private void stream(GrpcServerRequest<Buffer, Buffer> call) {
        AtomicBoolean started = new AtomicBoolean();
        AtomicBoolean open = new AtomicBoolean(true);
        // An answer on a stream that the client has reset would end the whole connection, so only its own end gets one.
        call.endHandler(end -> {
                    open.set(false);
                    call.response().end();
                })
                .errorHandler(error -> open.set(false))
                .exceptionHandler(error -> open.set(false));
        call.handler(bytes -> workers.execute(() -> answer(call, () -> {
            StreamingPullRequest request = StreamingPullRequest.parseFrom(bytes.getBytes());
            broker.acknowledge(request.getAckIdsList());
            for (int i = 0; i < request.getModifyDeadlineAckIdsCount(); i++) {
                broker.extend(List.of(request.getModifyDeadlineAckIds(i)), request.getModifyDeadlineSeconds(i));
            }
            if (!request.getSubscription().isEmpty() && !started.getAndSet(true)) {
                deliver(call, request.getSubscription(), open);
            } else if (bytes.length() == 0 && open.get()) {
                // The client's ping, without whose answer it opens a new stream.
                call.response().write(Buffer.buffer());
            }
        })));
    }

    private void deliver(GrpcServerRequest<Buffer, Buffer> call, String subscription, AtomicBoolean open) {
        while (open.get()) {
            List<ReceivedMessage> messages = api.pull(subscription, 100);
            if (!open.get()) {
                broker.extend(messages.stream().map(ReceivedMessage::getAckId).toList(), 0);
            } else if (!messages.isEmpty()) {
                call.response()
                        .write(Buffer.buffer(StreamingPullResponse.newBuilder()
                                .addAllReceivedMessages(messages)
                                .build()
                                .toByteArray()))
                        .onFailure(error -> open.set(false));
            }
        }
    }

    private interface Answer {
        void give() throws InvalidProtocolBufferException;
    }

    private static void answer(GrpcServerRequest<Buffer, Buffer> call, Answer answer) {
        try {
            answer.give();
        } catch (InvalidProtocolBufferException e) {
            call.response().status(GrpcStatus.INVALID_ARGUMENT).end();
        } catch (Refused refused) {
            GrpcStatus status = refused.status() == 404 ? GrpcStatus.NOT_FOUND : GrpcStatus.valueOf(refused.reason());
            call.response().status(status).statusMessage(refused.getMessage()).end();
        } catch (IllegalStateException | RejectedExecutionException e) {
            // The client has gone, or the server has.
        }
    }
}
