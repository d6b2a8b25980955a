package dev.once.stack.sandbox;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A payment gateway for {@code payment.requested} and {@code refund.requested}. It moves money once for each message id,
 * and gives its first answer again to every repeat. Like a test card, a payment whose amount ends in 402 is declined.
 */
public final class SandboxGateway implements AutoCloseable {
    private static final String PAYMENT = "payment.requested";
    private static final String REFUND = "refund.requested";

    private final Map<String, Answer> answers = new HashMap<>();
    private final Map<String, Long> charges = new HashMap<>();
    private final Map<String, Long> charged = new HashMap<>();
    private final Map<String, Long> refunded = new HashMap<>();
    private final Partner partner;
    private int toDecline;
    private int toLose;
    private boolean stalled;

    private SandboxGateway(SandboxPartner settings) {
        partner = new Partner(settings.deduplicating(true), this::answer);
    }

    public static SandboxGateway start() {
        return start(SandboxPartner.named("gateway"));
    }

    public static SandboxGateway start(SandboxPartner settings) {
        return new SandboxGateway(settings);
    }

    public Partner partner() {
        return partner;
    }

    /** How many times this order was charged. */
    public synchronized long charges(String orderId) {
        return charges.getOrDefault(orderId, 0L);
    }

    public synchronized long charged(String orderId) {
        return charged.getOrDefault(orderId, 0L);
    }

    public synchronized long refunded(String orderId) {
        return refunded.getOrDefault(orderId, 0L);
    }

    public synchronized void declineNext(int messages) {
        toDecline = messages;
    }

    /** Moves the money, then drops the connection. */
    public synchronized void loseNextAnswers(int requests) {
        toLose = requests;
    }

    /** Keeps every request waiting until {@link #release}. */
    public synchronized void stall() {
        stalled = true;
    }

    public synchronized void release() {
        stalled = false;
        notifyAll();
    }

    private synchronized Answer answer(Received received, Runnable take) throws InterruptedException {
        while (stalled) {
            wait();
        }
        take.run();
        Answer answer = answers.computeIfAbsent(received.id(), id -> decide(received));
        if (toLose > 0) {
            toLose--;
            return Answer.LOST;
        }
        return answer;
    }

    private Answer decide(Received received) {
        String orderId = received.data().path("orderId").asString("");
        long amount = received.data().path("amount").asLong(0);
        boolean payment = received.type().equals(PAYMENT);
        ObjectNode body = JsonMapper.shared().createObjectNode();
        if (orderId.isEmpty() || amount <= 0 || !(payment || received.type().equals(REFUND))) {
            return new Answer(400, body.put("status", "invalid").toString());
        }
        if (toDecline > 0 || (payment && amount % 1000 == 402)) {
            toDecline = Math.max(0, toDecline - 1);
            body.put("status", "declined").put("reason", "card-declined");
            return new Answer(402, body.toString());
        }
        charges.merge(orderId, payment ? 1L : 0L, Long::sum);
        (payment ? charged : refunded).merge(orderId, amount, Long::sum);
        body.put("status", "approved").put("reference", received.id());
        return new Answer(
                200, body.put("orderId", orderId).put("amount", amount).toString());
    }

    @Override
    public void close() {
        partner.close();
    }
}
