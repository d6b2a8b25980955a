package dev.once.shop.model;

/** {@code like.removed}: the user no longer likes the product. */
public record LikeRemoved(long userId, long productId) implements LikeEvent {}
