package dev.once.cli.demo;

import dev.once.cli.Terminal;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a demo found. It passed if there are no differences. */
record Summary(
        Counts delivery,
        Counts replay,
        List<String> parkedByReason,
        Map<Total, BigInteger> inDatabase,
        Map<Total, BigInteger> withNoLedger,
        long erpRequests,
        long erpBookings,
        List<String> differences) {

    void print(PrintWriter out) {
        out.printf("%n%-16s%12s%12s%12s%12s%n", "Records", "read", "applied", "absorbed", "parked");
        printCounts(out, "Delivery", delivery);
        printCounts(out, "Replay", replay);
        if (!parkedByReason.isEmpty()) {
            out.println("Parked: " + String.join(", ", parkedByReason));
        }
        out.printf("%n%-16s%24s%24s%n", "Totals", "in the database", "no ledger (computed)");
        for (Total total : Total.values()) {
            out.printf(Locale.ROOT, "%-16s %,23d %,23d%n", total.label, inDatabase.get(total), withNoLedger.get(total));
        }
        out.println("The last column was not run: it adds up every record of the delivery as if it were new.");
        out.printf(Locale.ROOT, "%nERP requests: %,d. Vouchers it booked: %,d.%n", erpRequests, erpBookings);
        if (differences.isEmpty()) {
            out.println("PASSED: the database equals the model. No effect was doubled or lost.");
        } else {
            out.println("FAILED: the database differs from the model.");
            differences.forEach(difference -> out.println("  " + Terminal.safe(difference)));
        }
    }

    private static void printCounts(PrintWriter out, String label, Counts counts) {
        out.printf(
                Locale.ROOT,
                "%-16s%,12d%,12d%,12d%,12d%n",
                label,
                counts.read(),
                counts.applied(),
                counts.absorbed(),
                counts.parked());
    }
}
