package dev.once.cli.demo;

/** The business totals of the demo's summary. */
enum Total {
    STOCK("Units in stock", "select coalesce(sum(quantity), 0) from stock"),
    ORDERS("Orders", "select count(*) from orders"),
    PAID("Money paid", "select coalesce(sum(amount), 0) from voucher where kind = 'payment'"),
    REFUNDED("Money refunded", "select coalesce(-sum(amount), 0) from voucher where kind = 'refund'"),
    LIKES("Likes", "select coalesce(sum(likes), 0) from like_count");

    final String label;
    final String sql;

    Total(String label, String sql) {
        this.label = label;
        this.sql = sql;
    }
}
