package dev.once.shop.model;

import java.util.List;

/** One line of an order. The price is in the currency's smallest unit. A product may stand on several lines. */
public record OrderLine(long productId, long quantity, long unitPrice) {
    public static final int MAX_LINES = 1_000;

    public OrderLine {
        Require.positive("quantity", quantity);
        Require.positive("unitPrice", unitPrice);
    }

    /** An immutable copy of an order's lines. Refuses none, too many, and a total that does not fit 64 bits. */
    public static List<OrderLine> checked(List<OrderLine> lines) {
        Require.present("lines", lines);
        if (lines.isEmpty() || lines.size() > MAX_LINES) {
            throw new IllegalArgumentException("lines must have 1 to " + MAX_LINES + " entries, not " + lines.size());
        }
        lines.forEach(line -> Require.present("an entry of lines", line));
        total(lines);
        return List.copyOf(lines);
    }

    public static long total(List<OrderLine> lines) {
        try {
            long total = 0;
            for (OrderLine line : lines) {
                total = Math.addExact(total, Math.multiplyExact(line.quantity, line.unitPrice));
            }
            return total;
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("lines have a total (quantity × unitPrice) beyond 64 bits", e);
        }
    }
}
