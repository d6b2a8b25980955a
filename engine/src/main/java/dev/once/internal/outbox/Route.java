package dev.once.internal.outbox;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A destination whose settings have been checked. */
sealed interface Route {
    Duration DEFAULT_RETENTION = Duration.ofDays(45);

    String name();

    boolean deduplicates();

    /** Messages a second; infinite for no limit. */
    double rate();

    Duration timeout();

    Duration retention();

    /** A Kafka topic. Its readers are taken to deduplicate. */
    record Topic(
            String name, String topic, Map<String, String> headers, double rate, Duration timeout, Duration retention)
            implements Route {

        @Override
        public boolean deduplicates() {
            return true;
        }

        @Override
        public String toString() {
            return "topic " + topic;
        }
    }

    /** A partner's URL. */
    record Webhook(
            String name,
            URI url,
            List<String> secrets,
            boolean deduplicates,
            Map<String, String> headers,
            double rate,
            int concurrency,
            Duration timeout,
            Duration retention)
            implements Route {

        /** Leaves out the path and the query, which are often the credential. */
        @Override
        public String toString() {
            return url.getScheme() + "://" + url.getRawAuthority();
        }
    }
}
