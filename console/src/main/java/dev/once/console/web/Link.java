package dev.once.console.web;

import dev.once.console.filter.Filter;

/** A link between pages of the console, which all lie side by side. */
public record Link(String label, String href) {

    public static Link to(String label, String page, Filter filter) {
        return new Link(label, href(page, filter));
    }

    public static String href(String page, Filter filter) {
        return filter.isEmpty() ? page : page + "?" + filter.query();
    }

    public static String href(String page, String name, Object value) {
        return href(page, Filter.NONE.with(name, value.toString()));
    }
}
