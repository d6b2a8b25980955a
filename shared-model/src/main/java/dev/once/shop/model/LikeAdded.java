package dev.once.shop.model;

/** {@code like.added}: the user likes the product. */
public record LikeAdded(long userId, long productId) implements LikeEvent {}
