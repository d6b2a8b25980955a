package dev.once;

import java.net.URI;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Code for an HTTP destination. Declare one as a bean where the settings under {@code once.destinations.NAME} are not
 * enough.
 */
public record Destination(
        String name,
        @Nullable RequestHook requestHook,
        @Nullable ReplyHandler replyHandler) {

    public static Destination named(String name) {
        return new Destination(name, null, null);
    }

    public Destination beforeRequest(RequestHook hook) {
        return new Destination(name, hook, replyHandler);
    }

    public Destination onReply(ReplyHandler handler) {
        return new Destination(name, requestHook, handler);
    }

    /** Shapes each attempt before it is signed, outside any transaction. If it throws, the message is tried later. */
    @FunctionalInterface
    public interface RequestHook {
        void shape(Message message, Request request) throws Exception;
    }

    /**
     * Acts on a partner's final answer: a 2xx, or a redirect or 4xx that would fail the message. It runs in the
     * transaction that records the delivery, so it may run more than once and commits once. If it throws, the message is
     * sent again where the destination deduplicates, and is {@code unknown} where not.
     */
    @FunctionalInterface
    public interface ReplyHandler {

        /**
         * Returns whether it takes a refusal, such as a declined card, as the end of the delivery. If not, its writes
         * roll back and the message is {@code failed}. A 2xx is delivered whatever it returns.
         */
        boolean handle(Message message, Reply reply) throws Exception;
    }

    /** What was given to {@link Outbox#send}. */
    public interface Message {
        UUID id();

        String type();

        @Nullable
        String key();

        Instant time();

        /** Reads the data back from its JSON. */
        <T> T data(Class<T> type);
    }

    /** A partner's answer. */
    public interface Reply {
        int status();

        /** The first 64 KiB of the body, read as UTF-8. */
        String body();

        /** The body without the destination's secrets, which a partner may echo. This is the one to store or show. */
        String redactedBody();

        /** Reads the body as JSON. */
        <T> T body(Class<T> type);

        default boolean isSuccess() {
            return status() / 100 == 2;
        }
    }

    /** An attempt. It starts as a POST of the structured CloudEvent to the destination's URL. */
    public interface Request {
        URI uri();

        Request uri(URI uri);

        Request method(String method);

        /** Sets a header. Its value is treated as a secret. */
        Request header(String name, String value);

        Request body(String contentType, byte[] body);
    }
}
