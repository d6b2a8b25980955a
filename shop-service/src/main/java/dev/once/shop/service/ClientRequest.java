package dev.once.shop.service;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.security.Principal;

/** A request whose caller is known. */
final class ClientRequest extends HttpServletRequestWrapper {
    private final String client;

    ClientRequest(HttpServletRequest request, String client) {
        super(request);
        this.client = client;
    }

    @Override
    public Principal getUserPrincipal() {
        return () -> client;
    }

    @Override
    public String getRemoteUser() {
        return client;
    }
}
