package dev.once.cli.publish;

/** The order of a date that ends with its year. */
enum DateOrder {
    DMY,
    MDY
}
