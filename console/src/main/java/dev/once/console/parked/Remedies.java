package dev.once.console.parked;

import dev.once.console.filter.Filter;
import dev.once.console.web.Link;
import dev.once.internal.parking.Reason;
import java.util.Collection;
import java.util.List;

/** What helps a parked event, by its reason. */
public final class Remedies {

    private Remedies() {}

    public static String advice(String reason) {
        return switch (Reason.labelled(reason)) {
            case MALFORMED ->
                "A malformed event applies when it is sent again, corrected, under its id. A redrive helps only after a change of settings or code.";
            case UNKNOWN_TYPE -> "An unknown type needs a handler, or a place in ignore-types. Then redrive it.";
            case CONFLICT ->
                "A conflict never applies, since another event has its id. Compare the two with trace, have it sent under a new id if it is real, and discard it.";
            case FAILED -> "A failed event applies on a redrive once its cause is mended.";
            case HELD -> "A held event follows by itself when the one in front of it is redriven or discarded.";
            case WAITING -> "A waiting event is tried again by itself, until what it needs has come.";
            case TOO_OLD ->
                "A too-old event may have been applied and forgotten. A redrive applies it, so check that first.";
        };
    }

    /** The previews of the actions that can change something for events of these reasons. */
    public static List<Link> links(Collection<String> reasons, Filter filter) {
        Link discard = Link.to("Discard", "preview-discard", filter);
        if (reasons.stream()
                .map(Reason::labelled)
                .anyMatch(reason -> reason != Reason.CONFLICT && reason != Reason.HELD)) {
            return List.of(Link.to("Redrive", "preview-redrive", filter), discard);
        }
        return reasons.isEmpty() ? List.of() : List.of(discard);
    }
}
