package dev.once.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Who may come in. A session is a cookie that is signed with the token, so it holds on every instance and while the
 * database is away, and a new token ends them all.
 */
final class Access {
    private static final Duration SESSION = Duration.ofHours(12);
    private static final int UNGUESSABLE_LENGTH = 16;
    private static final int GUESSES_A_MINUTE = 100;
    private static final Base64.Encoder BASE_64 = Base64.getUrlEncoder().withoutPadding();

    /** The CSRF token belongs to this one session. */
    record Session(String actor, String csrf) {}

    private final String token;
    private final String cookieName;
    private long minute;
    private int wrongGuesses;

    Access(String token, String service) {
        Assert.state(
                token.matches("[!-~]{8,}"),
                "once.operator.token must be at least 8 ASCII characters with no space."
                        + " Make one with: openssl rand -hex 20");
        this.token = token;
        // Browsers share cookies between the ports of a host.
        this.cookieName = "once-" + service.replaceAll("[^A-Za-z0-9-]", "_");
    }

    /** Guesses at a short token are rationed. A long one is not, so that no stranger can lock its operators out. */
    synchronized boolean isToken(String given) {
        long now = Instant.now().getEpochSecond() / 60;
        wrongGuesses = now == minute ? wrongGuesses : 0;
        minute = now;
        if (token.length() < UNGUESSABLE_LENGTH && wrongGuesses >= GUESSES_A_MINUTE) {
            throw new Refusal(429, "Too many wrong tokens were tried. Wait a minute.");
        }
        boolean right = same(given, token);
        wrongGuesses += right ? 0 : 1;
        return right;
    }

    boolean hasBearer(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        return header != null
                && header.regionMatches(true, 0, "Bearer ", 0, 7)
                && isToken(header.substring(7).strip());
    }

    Cookie signIn(HttpServletRequest request, String actor) {
        String claims = String.join(
                ".",
                Long.toString(Instant.now().plus(SESSION).getEpochSecond()),
                BASE_64.encodeToString(actor.getBytes(UTF_8)),
                UUID.randomUUID().toString());
        return cookie(request, claims + "." + sign("session", claims), SESSION);
    }

    Cookie signOut(HttpServletRequest request) {
        return cookie(request, "", Duration.ZERO);
    }

    @Nullable
    Session session(HttpServletRequest request) {
        for (Cookie cookie : request.getCookies() == null ? new Cookie[0] : request.getCookies()) {
            String[] parts = cookie.getValue().split("\\.", -1);
            if (cookie.getName().equals(cookieName) && parts.length == 4) {
                String claims = String.join(".", parts[0], parts[1], parts[2]);
                if (same(parts[3], sign("session", claims))
                        && Long.parseLong(parts[0]) > Instant.now().getEpochSecond()) {
                    return new Session(
                            new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8), sign("csrf", claims));
                }
            }
        }
        return null;
    }

    /** In a time that tells nothing of the secret. */
    static boolean same(@Nullable String given, String secret) {
        return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private Cookie cookie(HttpServletRequest request, String value, Duration life) {
        Cookie cookie = new Cookie(cookieName, value);
        cookie.setPath(request.getContextPath() + "/once");
        cookie.setMaxAge(Math.toIntExact(life.toSeconds()));
        cookie.setHttpOnly(true);
        cookie.setSecure(request.isSecure());
        // Lax, so that a link in an alert opens signed in. No GET changes anything.
        cookie.setAttribute("SameSite", "Lax");
        return cookie;
    }

    private String sign(String purpose, String claims) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(token.getBytes(UTF_8), "HmacSHA256"));
            return BASE_64.encodeToString(mac.doFinal((purpose + ":" + claims).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
