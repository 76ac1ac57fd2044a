package dev.pgtremor.sinks.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Posts to one receiver. Nothing that it says holds the URL. */
public final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration FIRST_RETRY = Duration.ofMillis(500);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(15);

    /** A receiver that asks for more patience than this is asked again sooner. */
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final Recipient recipient;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    public Courier(Recipient recipient) {
        this.recipient = recipient;
    }

    /** A request that did not get through. */
    private static final class Undelivered extends Exception {
        private final boolean passing;
        private final Duration retryAfter;

        Undelivered(String reason, boolean passing, Duration retryAfter) {
            super(reason, null, false, false);
            this.passing = passing;
            this.retryAfter = retryAfter;
        }
    }

    /** Sends an alert that says it is a test, once. Returns why it failed, if it did. */
    public Optional<String> test(Instant now) {
        Finding finding = new Finding(
                "test." + now.toEpochMilli(),
                0,
                Finding.State.OPEN,
                Finding.Kind.REGRESSION,
                "alerts-test",
                "test",
                null,
                now.toEpochMilli(),
                null,
                null,
                null,
                null,
                null,
                "this is only a test of pgtremor's alerts");
        List<JsonNode> bodies = recipient
                .channel()
                .bodies(List.of(new Alert(finding, true, finding.kind(), now.toEpochMilli(), null)), false, now);
        return post(bodies.get(0))
                .then(Mono.<String>empty())
                .onErrorResume(error -> Mono.just(Failure.reason(error)))
                .blockOptional();
    }

    /** Keeps trying while the failure may pass. Emits the reason if the receiver refuses for good. */
    Mono<String> deliver(JsonNode body) {
        return post(body)
                .retryWhen(Retry.from(failures -> failures.concatMap(failure -> {
                    if (!(failure.failure() instanceof Undelivered undelivered) || !undelivered.passing) {
                        return Mono.error(failure.failure());
                    }
                    Duration backoff = Collections.min(List.of(
                            LONGEST_RETRY, FIRST_RETRY.multipliedBy(1L << Math.min(10, failure.totalRetries()))));
                    if (Long.bitCount(failure.totalRetries() + 1) == 1) {
                        LOG.warn("cannot alert {}, and will keep trying: {}", recipient, undelivered.getMessage());
                    }
                    return Mono.delay(Collections.max(List.of(
                            backoff, undelivered.retryAfter, recipient.channel().pace())));
                })))
                .then(Mono.<String>empty())
                .onErrorResume(error -> Mono.just(Failure.reason(error)));
    }

    private Mono<Void> post(JsonNode body) {
        URI url = recipient.channel().endpoint(recipient.url());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
        if (recipient.url().getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(
                                            recipient.url().getUserInfo().getBytes(UTF_8)));
        }
        return Mono.fromFuture(() -> http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()))
                .timeout(TIMEOUT.multipliedBy(2))
                .onErrorMap(error -> new Undelivered(
                        error instanceof ConnectException ? "cannot connect" : withoutUrl(Failure.reason(error)),
                        true,
                        Duration.ZERO))
                .flatMap(response -> response.statusCode() / 100 == 2 ? Mono.empty() : Mono.error(declined(response)));
    }

    private Undelivered declined(HttpResponse<String> response) {
        int status = response.statusCode();
        Duration retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(text -> Duration.ofSeconds(Long.parseLong(text)))
                .orElse(Duration.ZERO);
        String said = withoutUrl(response.body().strip().lines().findFirst().orElse(""));
        return new Undelivered(
                ("it answered " + status + " " + Figures.printable(said.substring(0, Math.min(200, said.length()))))
                        .strip(),
                status == 408 || status == 429 || status >= 500,
                Collections.min(List.of(retryAfter, LONGEST_RETRY_AFTER)));
    }

    /** A server's error page often repeats the path. */
    private String withoutUrl(String text) {
        String shown = text;
        for (String part : recipient.url().toString().split("[/?&=:@]", -1)) {
            shown = part.length() < 6 || part.equals(recipient.url().getHost()) ? shown : shown.replace(part, "***");
        }
        return shown;
    }
}
