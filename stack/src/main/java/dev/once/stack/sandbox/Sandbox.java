package dev.once.stack.sandbox;

import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * Runs sandbox partners until the process ends. Each argument is {@code NAME:PORT}, or {@code NAME:PORT:deduplicating};
 * the one named {@code gateway} is the payment gateway. {@code SANDBOX_SECRET} holds their signing secret, and {@code
 * SANDBOX_ADDRESS} another address than loopback, such as 0.0.0.0 in a container.
 */
public final class Sandbox {

    private Sandbox() {}

    public static void main(String[] arguments) throws UnknownHostException {
        String secret = System.getenv("SANDBOX_SECRET");
        if (secret == null || arguments.length == 0) {
            exitWithUsage();
            return;
        }
        InetAddress address = InetAddress.getByName(System.getenv("SANDBOX_ADDRESS"));
        for (String argument : arguments) {
            if (!argument.matches("[a-z0-9-]+:\\d{1,5}(:deduplicating)?")) {
                exitWithUsage();
            }
            String[] parts = argument.split(":", -1);
            SandboxPartner settings = SandboxPartner.named(parts[0])
                    .address(address)
                    .port(Integer.parseInt(parts[1]))
                    .secret(secret)
                    .deduplicating(parts.length == 3);
            Partner partner =
                    parts[0].equals("gateway") ? SandboxGateway.start(settings).partner() : settings.start();
            System.out.println(partner.name() + " listens at " + partner.url());
        }
    }

    private static void exitWithUsage() {
        System.err.println("Set SANDBOX_SECRET to whsec_ and a key in base64, and name each partner as"
                + " NAME:PORT or NAME:PORT:deduplicating.");
        System.exit(2);
    }
}
