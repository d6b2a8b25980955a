package dev.once.bench.drain;

import dev.once.stack.Database;

/** Something done to a trial's database before or after the clock runs. */
@FunctionalInterface
public interface Step {
    Step NONE = database -> {};

    void run(Database database) throws Exception;

    default Step then(Step next) {
        return database -> {
            run(database);
            next.run(database);
        };
    }
}
