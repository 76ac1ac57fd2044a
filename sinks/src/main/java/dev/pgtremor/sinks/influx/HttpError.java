package dev.pgtremor.sinks.influx;

import dev.pgtremor.transport.Backoff;
import java.io.IOException;
import java.time.Duration;
import okhttp3.Interceptor;
import okhttp3.Response;

/** An answer of InfluxDB other than success. The client's own exceptions lose the HTTP status. */
final class HttpError extends IOException {
    /** A server that asks for more patience than this is asked again sooner. */
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(5);

    private final int status;
    private final Duration retryAfter;

    private HttpError(Response response) throws IOException {
        super("InfluxDB answered " + response.code() + " "
                + response.peekBody(2000).string().strip());
        status = response.code();
        retryAfter = Backoff.retryAfter(response.header("Retry-After"), LONGEST_RETRY_AFTER);
    }

    static Response intercept(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        if (response.isSuccessful()) {
            return response;
        }
        try (response) {
            throw new HttpError(response);
        }
    }

    /** The HTTP status behind an error of the client; 0 if there was no answer. */
    static int statusOf(Throwable error) {
        return error.getCause() instanceof HttpError declined ? declined.status : 0;
    }

    static Duration retryAfterOf(Throwable error) {
        return error.getCause() instanceof HttpError declined ? declined.retryAfter : Duration.ZERO;
    }
}
