package dev.once.stack.sandbox;

import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.function.Consumer;

/** Describes a partner's HTTP server. By default it takes a free port on loopback and a new secret, and behaves. */
public final class SandboxPartner {
    final String name;
    boolean deduplicating;
    InetAddress address = InetAddress.getLoopbackAddress();
    int port;
    String secret = newSecret();
    Faults faults = Faults.NONE;
    Consumer<Received> onEffect = received -> {};

    private SandboxPartner(String name) {
        this.name = name;
    }

    /** The name is that of the destination. */
    public static SandboxPartner named(String name) {
        return new SandboxPartner(name);
    }

    public static String newSecret() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return "whsec_" + Base64.getEncoder().encodeToString(key);
    }

    public SandboxPartner deduplicating(boolean deduplicating) {
        this.deduplicating = deduplicating;
        return this;
    }

    public SandboxPartner address(InetAddress address) {
        this.address = address;
        return this;
    }

    public SandboxPartner port(int port) {
        this.port = port;
        return this;
    }

    public SandboxPartner secret(String secret) {
        this.secret = secret;
        return this;
    }

    public SandboxPartner faults(Faults faults) {
        this.faults = faults;
        return this;
    }

    /** Called for each message that takes effect, one at a time, in the order of arrival. */
    public SandboxPartner onEffect(Consumer<Received> listener) {
        this.onEffect = listener;
        return this;
    }

    public Partner start() {
        return new Partner(this, (received, take) -> {
            take.run();
            return Answer.TAKEN;
        });
    }
}
