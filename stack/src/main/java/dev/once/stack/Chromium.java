package dev.once.stack;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** The machine's Chromium, set up for tests of pages: with no window, and in reach of loopback only. */
public final class Chromium {
    public static final String MISSING = "chromium and chromedriver are not both on the PATH";

    private Chromium() {}

    /** See {@link Programs#isThereOrRequired}. */
    public static boolean isThereOrRequired() {
        return Programs.isThereOrRequired("chromium") && Programs.isThereOrRequired("chromedriver");
    }

    public static File program() {
        return find("chromium");
    }

    public static File driver() {
        return find("chromedriver");
    }

    public static List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-sync",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if ("root".equals(System.getProperty("user.name"))) {
            arguments.add("--no-sandbox");
        }
        return arguments;
    }

    private static File find(String name) {
        return Programs.find(name)
                .orElseThrow(() -> new StackException(MISSING))
                .toFile();
    }
}
