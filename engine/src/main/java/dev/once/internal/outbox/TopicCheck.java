package dev.once.internal.outbox;

/** A bean that can keep the relay off a topic which is still to be made. A broker may make one on first use, wrongly. */
public interface TopicCheck {

    /** Throws if the topic must not be used yet. Its messages then stay queued. */
    void requireReady(String topic);
}
