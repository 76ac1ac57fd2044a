package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.influxdb.InfluxDB;
import org.influxdb.InfluxDBException;
import org.influxdb.InfluxDBFactory;
import org.influxdb.dto.Query;
import org.influxdb.dto.QueryResult;
import org.jspecify.annotations.Nullable;

/** The pgtremor database on an InfluxDB server. Every method blocks. The client's own batching, which drops points, stays off. */
public final class Influx implements AutoCloseable {
    private static final String DATABASE = "pgtremor";

    /** A check of health must not wait as long as a large write may. */
    private static final int CHECK_TIMEOUT_S = 4;

    private final InfluxDB client;

    private final String url;

    private final @Nullable Credentials credentials;

    /** A way to log in. Its text form shows no secret. */
    public sealed interface Credentials permits Login, Token {}

    /** For InfluxDB 1.x, and for a "v1 user" of 2.x. */
    public record Login(String user, String password) implements Credentials {
        @Override
        public String toString() {
            return user;
        }
    }

    /** For InfluxDB 2.x and 3.x. */
    public record Token(String secret) implements Credentials {
        @Override
        public String toString() {
            return "a token";
        }
    }

    public Influx(String url) {
        this(url, (Credentials) null);
    }

    public Influx(String url, @Nullable Login login) {
        this(url, (Credentials) login);
    }

    public Influx(String url, @Nullable Credentials credentials) {
        this.url = url;
        this.credentials = credentials;
        OkHttpClient.Builder http = new OkHttpClient.Builder()
                .proxy(java.net.Proxy.NO_PROXY)
                .addNetworkInterceptor(Influx::withoutNagle)
                .readTimeout(Duration.ofSeconds(30))
                .addInterceptor(Influx::limitingChecks)
                .addInterceptor(HttpError::intercept);
        if (credentials != null) {
            String header = credentials instanceof Login login
                    ? okhttp3.Credentials.basic(login.user(), login.password(), UTF_8)
                    : "Token " + ((Token) credentials).secret();
            http.addInterceptor(chain -> chain.proceed(
                    chain.request().newBuilder().header("Authorization", header).build()));
        }
        client = InfluxDBFactory.connect(url.endsWith("/") ? url : url + "/", http);
    }

    /** Writes nothing, to see whether writing would work. Makes the database if it is missing and we may. */
    public void requireWritable() {
        boolean missing = false;
        try {
            try {
                write(List.of());
            } catch (InfluxDBException e) {
                missing = HttpError.statusOf(e) == 404;
                if (missing) {
                    createDatabase();
                    write(List.of());
                } else if (HttpError.statusOf(e) != 400) {
                    // Some versions object to the empty body itself, once they have let us in.
                    throw e;
                }
            }
        } catch (InfluxDBException e) {
            String advice = missing
                    ? "; make a database or bucket of that name"
                    : HttpError.statusOf(e) == 401 || HttpError.statusOf(e) == 403 ? loginAdvice() : "";
            throw Failure.unreachable(
                    "cannot write to the database " + DATABASE + " at " + url + " (" + Failure.reason(e) + ")" + advice,
                    e);
        }
    }

    /** A ping and an empty write are checks of health. */
    private static Response limitingChecks(Interceptor.Chain chain) throws IOException {
        Request request = chain.request();
        String path = request.url().encodedPath();
        RequestBody body = request.body();
        boolean check =
                path.endsWith("/ping") || (path.endsWith("/write") && body != null && body.contentLength() == 0);
        return (check
                        ? chain.withConnectTimeout(CHECK_TIMEOUT_S, TimeUnit.SECONDS)
                                .withReadTimeout(CHECK_TIMEOUT_S, TimeUnit.SECONDS)
                        : chain)
                .proceed(request);
    }

    /** OkHttp writes a body in pieces of 8 KB. With Nagle's algorithm, the last one waits 40 ms for a delayed ACK. */
    private static Response withoutNagle(Interceptor.Chain chain) throws IOException {
        requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
        return chain.proceed(chain.request());
    }

    private String loginAdvice() {
        return credentials instanceof Token
                ? "; check PGTREMOR_INFLUXDB_TOKEN"
                : "; check PGTREMOR_INFLUXDB_USER and PGTREMOR_INFLUXDB_PASSWORD"
                        + (credentials == null ? ", or PGTREMOR_INFLUXDB_TOKEN" : "");
    }

    public boolean answers() {
        try {
            return client.ping().isGood();
        } catch (InfluxDBException away) {
            return false;
        }
    }

    public void createDatabase() {
        client.query(new Query("CREATE DATABASE " + DATABASE, null, true));
    }

    /** The rows of one InfluxQL statement, each by column and tag name, with times in epoch milliseconds. */
    public List<Map<String, Object>> query(String statement) {
        QueryResult.Result result = client.query(new Query(statement, DATABASE), TimeUnit.MILLISECONDS)
                .getResults()
                .get(0);
        if (result.hasError()) {
            throw Failure.unreachable("InfluxDB refused a query: " + result.getError());
        }
        List<Map<String, Object>> rows = new ArrayList<>();
        for (QueryResult.Series series : requireNonNullElse(result.getSeries(), List.<QueryResult.Series>of())) {
            for (List<Object> values : series.getValues()) {
                Map<String, Object> row = new LinkedHashMap<>(requireNonNullElse(series.getTags(), Map.of()));
                for (int i = 0; i < values.size(); i++) {
                    if (values.get(i) != null) {
                        row.put(series.getColumns().get(i), values.get(i));
                    }
                }
                rows.add(row);
            }
        }
        return rows;
    }

    void write(List<String> lines) {
        client.write(DATABASE, null, InfluxDB.ConsistencyLevel.ONE, TimeUnit.MILLISECONDS, lines);
    }

    /** Runs a statement that changes something. Returns the error that InfluxDB may put into a successful answer. */
    Optional<String> execute(String statement) {
        QueryResult answer = client.query(new Query(statement, DATABASE, true));
        return Stream.concat(
                        Stream.ofNullable(answer.getError()),
                        Stream.ofNullable(answer.getResults())
                                .flatMap(List::stream)
                                .map(QueryResult.Result::getError))
                .filter(Objects::nonNull)
                .findFirst();
    }

    @Override
    public void close() {
        client.close();
    }
}
