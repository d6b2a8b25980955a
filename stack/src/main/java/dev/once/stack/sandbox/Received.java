package dev.once.stack.sandbox;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A message whose signature was right. */
public record Received(String id, String type, @Nullable String key, JsonNode data) {}
