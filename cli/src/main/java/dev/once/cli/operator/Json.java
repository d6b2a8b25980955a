package dev.once.cli.operator;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The services' answers, as trees. */
final class Json {

    private Json() {}

    static JsonNode parse(String text) {
        return JsonMapper.shared().readTree(text);
    }

    static ObjectNode object() {
        return JsonMapper.shared().createObjectNode();
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    /** Several services' answers as one: counts add up, lists join, and of anything else the first that is set stands. */
    static ObjectNode merged(List<? extends JsonNode> answers) {
        ObjectNode all = object();
        for (JsonNode answer : answers) {
            answer.forEachEntry((name, value) -> {
                JsonNode before = all.path(name);
                if (before instanceof ArrayNode list && value instanceof ArrayNode more) {
                    list.addAll(more);
                } else if (before.isNumber()) {
                    all.put(name, before.asLong() + value.asLong());
                } else if (before.isMissingNode() || before.isNull() || (before.isBoolean() && !before.asBoolean())) {
                    all.set(name, value.deepCopy());
                }
            });
        }
        return all;
    }
}
