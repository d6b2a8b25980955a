package dev.once.stack;

/** Holds the JVM's shared stack, which is made on first use. */
final class SharedStack {

    static final Stack INSTANCE = Stack.temporary();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(INSTANCE::close, "close-shared-stack"));
    }

    private SharedStack() {}
}
