package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.config.Channel;

/** Sends a message to people or their programs. A failure is a {@code Fault} that holds no address or secret. */
public interface Courier {
    /**
     * @param id the same for a repeat of the message
     * @param data for programs, as JSON
     */
    record Message(String id, String type, String subject, String markdown, String html, Object data) {}

    void send(Channel channel, Message message);
}
