package dev.once.console.web;

/** A feature's part of the API and of the console. */
public interface Endpoints {

    void addTo(Routes routes);
}
