package dev.pgtremor.sinks.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.sinks.SinkMetrics;
import dev.pgtremor.transport.Backoff;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The HTTP client for one receiver of alerts. Its messages never show the URL, which is often the secret. */
public final class Courier {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A receiver that asks for more patience than this is asked again sooner. */
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    /** A command tries a request so often, and for so long at most, before it leaves it for later. */
    private static final int BRIEF_TRIES = 3;

    private static final Duration BRIEF_TIME = Duration.ofSeconds(20);

    private final Recipient recipient;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    public Courier(Recipient recipient) {
        this.recipient = recipient;
    }

    /** A request that did not get through. */
    static final class Undelivered extends Exception {
        final boolean retriable;
        private final Duration retryAfter;

        Undelivered(String reason, boolean retriable, Duration retryAfter) {
            super(reason, null, false, false);
            this.retriable = retriable;
            this.retryAfter = retryAfter;
        }
    }

    /** Sends an alert that says it is a test, once. Returns why it failed, if it did. */
    public Optional<String> test(Instant now) {
        String message = "this is only a test of pgtremor's alerts";
        Finding finding = Finding.acrossRuns(
                        "test." + now.toEpochMilli(), Finding.Kind.REGRESSION, "alerts-test", "test", null, message)
                .stamped(0, now.toEpochMilli());
        List<JsonNode> bodies = recipient
                .channel()
                .bodies(List.of(new Alert(finding, true, finding.kind(), now.toEpochMilli(), null)), false, now);
        return reasonIfFailed(post(bodies.get(0))).blockOptional();
    }

    /** Keeps trying while the failure may pass. Each try gets a new body, which may hold the time. Emits the reason if the receiver refuses for good. */
    Mono<String> deliver(Supplier<JsonNode> body, SinkMetrics metrics) {
        return reasonIfFailed(Mono.defer(() -> post(body.get()))
                .doOnSuccess(taken -> metrics.delivered(1))
                .doOnError(error -> metrics.failed())
                .retryWhen(retrying(failure -> true)));
    }

    /** Tries a few times while the failure may pass, and returns the last failure if the request did not get through. */
    Optional<Undelivered> deliverBriefly(Supplier<JsonNode> body) {
        AtomicInteger tries = new AtomicInteger();
        return Mono.defer(() -> post(body.get()))
                .retryWhen(retrying(failure ->
                        tries.incrementAndGet() < BRIEF_TRIES && failure.retryAfter.compareTo(BRIEF_TIME) < 0))
                .then(Mono.<Undelivered>empty())
                .onErrorResume(Undelivered.class, Mono::just)
                .timeout(
                        BRIEF_TIME,
                        Mono.just(new Undelivered(
                                "it did not take the request within " + BRIEF_TIME.toSeconds() + " s",
                                true,
                                Duration.ZERO)))
                .blockOptional();
    }

    private Retry retrying(Predicate<Undelivered> worthIt) {
        return Backoff.retrying(
                "alert " + recipient,
                error -> error instanceof Undelivered undelivered && undelivered.retriable && worthIt.test(undelivered),
                error -> Collections.max(List.of(
                        ((Undelivered) error).retryAfter, recipient.channel().pace())));
    }

    private static Mono<String> reasonIfFailed(Mono<Void> request) {
        return request.then(Mono.<String>empty()).onErrorResume(error -> Mono.just(Failure.reason(error)));
    }

    private Mono<Void> post(JsonNode body) {
        URI url = recipient.channel().endpoint(recipient.url());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
        String login = recipient.url().getUserInfo();
        if (login != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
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
        String said = withoutUrl(response.body().strip().lines().findFirst().orElse(""));
        return new Undelivered(
                ("it answered " + status + " " + Figures.printable(said.substring(0, Math.min(200, said.length()))))
                        .strip(),
                status == 408 || status == 429 || status >= 500,
                Backoff.retryAfter(response.headers().firstValue("Retry-After").orElse(null), LONGEST_RETRY_AFTER));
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
