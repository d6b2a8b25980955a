package dev.once.internal.outbox;

import dev.once.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.Assert;
import tools.jackson.databind.json.JsonMapper;

/** Puts a destination's lane together from its settings and the application's hooks. */
final class Lanes {
    private final Map<String, Destination> hooks = new HashMap<>();
    private final Producers producers;
    private final JsonMapper json;

    Lanes(Routes routes, List<Destination> declared, Producers producers, JsonMapper json) {
        this.producers = producers;
        this.json = json;
        for (Destination destination : declared) {
            String name = routes.has(destination.name())
                    ? routes.get(destination.name()).name()
                    : destination.name();
            Assert.state(hooks.put(name, destination) == null, () -> "Two Destination beans are named " + name);
            Assert.state(
                    !routes.has(name) || routes.get(name) instanceof Route.Webhook,
                    () -> "once.destinations." + name + " is a topic, and its Destination bean needs a url");
        }
    }

    Lane of(Route route, Relaying shared) {
        if (route instanceof Route.Topic topic) {
            return new TopicLane(topic, shared, new TopicSender(topic, () -> producers.open(topic)));
        }
        Route.Webhook webhook = (Route.Webhook) route;
        Destination code = hooks.getOrDefault(route.name(), Destination.named(route.name()));
        Destination.ReplyHandler handler = code.replyHandler();
        Replies replies = handler == null ? null : new Replies(webhook, handler, shared);
        return new WebhookLane(webhook, shared, new WebhookSender(webhook, code.requestHook(), replies, json));
    }
}
