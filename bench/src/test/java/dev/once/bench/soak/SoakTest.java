package dev.once.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

@Tag("packaged")
class SoakTest {

    @Test
    void everyFaultOnceLosesAndDoublesNothing() {
        StringWriter report = new StringWriter();
        int exit = new CommandLine(new Soak())
                .setOut(new PrintWriter(report))
                .setErr(new PrintWriter(report))
                .execute("--seed=1", "--minutes=0", "--rate=2000", "--fault-every=1");
        System.out.println(report);
        assertThat(exit).as("%s", report).isZero();
    }
}
