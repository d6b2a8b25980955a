package dev.once.console.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {

    @ParameterizedTest
    @CsvSource({
        "2027-01-31, 2027-01-31T00:00:00Z",
        "2027-01-31 09:30, 2027-01-31T09:30:00Z",
        "2027-01-31T09:30:05.25Z, 2027-01-31T09:30:05.250Z",
        "2027-02-01T00:00+09:00, 2027-01-31T15:00:00Z",
        "2027-02-01t00:00:00+0900, 2027-01-31T15:00:00Z"
    })
    void aTimeIsReadAsPeopleWriteIt(String written, Instant meant) {
        assertThat(Filter.NONE.and("since", written).time("since")).isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"01/02/2027", "2027-02-30", "yesterday", "5", ""})
    void anUnclearTimeIsRefused(String written) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.NONE.and("until", written))
                .withMessageContaining("--until");
    }

    @Test
    void aTimeAgoIsFixedWhenItIsGiven() {
        Filter filter = Filter.NONE.and("since", "2h");

        assertThat(filter.time("since"))
                .isBetween(Instant.now().minusSeconds(7260), Instant.now().minusSeconds(7199));
        assertThat(Filter.ofQuery(filter.query()).time("since")).isEqualTo(filter.time("since"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "two words", "it's $HOME `id` *", "a\033[2J\nb", "주문-7", "a&b=c+d%"})
    void aCommandMeansTheSameToAShell(String id) throws IOException {
        Filter filter = Filter.ofQuery(Filter.NONE.and("key", id).and("id", id).query());
        Process shell = new ProcessBuilder("bash").start();
        try (var script = shell.outputWriter(UTF_8)) {
            script.write("once() { printf '%s|' \"$@\"; }; " + CommandLine.of("redrive", filter, true));
        }

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("redrive|--key|" + id + "|" + id + "|--execute|");
    }

    @Test
    void anIdNeverReadsAsAnOption() {
        assertThat(CommandLine.of("discard", Filter.NONE.and("id", "--all"), true))
                .isEqualTo("once discard --execute -- --all");
    }
}
