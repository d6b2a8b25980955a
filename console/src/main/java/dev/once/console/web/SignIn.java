package dev.once.console.web;

import dev.once.console.filter.Filter;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trades the token for a session. */
final class SignIn implements Endpoints {
    static final String PATH = "sign-in";

    // A page of this console and its query, so never another site.
    private static final Pattern OWN_PAGE = Pattern.compile("[a-z.-]{0,20}(\\?[!-~]{0,2000})?");

    record Form(String next, boolean refused) {}

    private final Access access;

    SignIn(Access access) {
        this.access = access;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get(PATH, this::signIn);
        routes.post(PATH, this::signIn);
        routes.post("sign-out", exchange -> {
            exchange.response.addCookie(access.signOut(exchange.request));
            exchange.redirect(PATH);
        });
    }

    /** Sends a stranger to the form, and from there on to the page that they wanted. */
    static void ask(Exchange exchange) {
        String query = exchange.request.getQueryString();
        String wanted = exchange.path + (query == null ? "" : "?" + query);
        boolean comeBack = exchange.request.getMethod().equals("GET");
        exchange.redirect(Link.href(PATH, Filter.NONE.with("next", comeBack ? ownPage(wanted) : null)));
    }

    private void signIn(Exchange exchange) throws IOException {
        String token = exchange.parameter("token");
        String next = ownPage(exchange.parameter("next"));
        if (token != null && access.isToken(token.strip())) {
            String actor = Exchange.named(exchange.parameter("name"), "console");
            exchange.response.addCookie(access.signIn(exchange.request, actor));
            exchange.redirect(next);
        } else {
            exchange.response.setStatus(token == null ? 200 : 403);
            exchange.page(PATH, "Sign in", new Form(next, token != null));
        }
    }

    private static String ownPage(@Nullable String page) {
        return page != null && OWN_PAGE.matcher(page).matches() ? page : "";
    }
}
