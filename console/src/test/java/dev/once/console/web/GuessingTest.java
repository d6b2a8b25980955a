package dev.once.console.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GuessingTest {

    @Test
    void aShortTokenCannotBeGuessedAtSpeed() {
        assertThatThrownBy(() -> guess(new Access("ten-chars!", "shop"))).hasMessageContaining("Too many");
    }

    @Test
    void guessesLockNoOneOutOfALongToken() {
        Access access = new Access("sixteen-or-more-characters", "shop");

        guess(access);

        assertThat(access.isToken("sixteen-or-more-characters")).isTrue();
    }

    private static void guess(Access access) {
        for (int i = 0; i < 300; i++) {
            assertThat(access.isToken("guess-" + i)).isFalse();
        }
    }
}
