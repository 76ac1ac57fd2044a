package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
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

    private final InfluxDB client;

    private final String url;

    /** A user and a password, which its text form does not show. */
    public record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    public Influx(String url) {
        this(url, null);
    }

    public Influx(String url, @Nullable Login login) {
        this.url = url;
        OkHttpClient.Builder http = new OkHttpClient.Builder()
                .proxy(java.net.Proxy.NO_PROXY)
                .readTimeout(Duration.ofSeconds(30))
                .addInterceptor(Influx::keepStatus);
        if (login != null) {
            String credentials = okhttp3.Credentials.basic(login.user(), login.password(), UTF_8);
            http.addInterceptor(chain -> chain.proceed(chain.request()
                    .newBuilder()
                    .header("Authorization", credentials)
                    .build()));
        }
        client = InfluxDBFactory.connect(url.endsWith("/") ? url : url + "/", http);
    }

    /** Writes nothing, to see whether writing would work. Makes the database if it is missing and we may. */
    public void requireWritable() {
        try {
            try {
                client.write(DATABASE, null, InfluxDB.ConsistencyLevel.ONE, TimeUnit.MILLISECONDS, "");
            } catch (InfluxDBException e) {
                if (!(e.getCause() instanceof Declined declined && declined.status == 404)) {
                    throw e;
                }
                createDatabase();
            }
        } catch (InfluxDBException e) {
            boolean login =
                    e.getCause() instanceof Declined declined && (declined.status == 401 || declined.status == 403);
            throw Failure.unreachable(
                    "cannot write to the database " + DATABASE + " at " + url + " (" + Failure.reason(e) + ")"
                            + (login ? "; check PGTREMOR_INFLUXDB_USER and PGTREMOR_INFLUXDB_PASSWORD" : ""),
                    e);
        }
    }

    /** A line that InfluxDB will never take. */
    record Refused(String line, String reason) {}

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

    /** Stores all lines but those that it returns. Throws when trying again later may help. */
    List<Refused> write(List<String> lines) {
        if (lines.isEmpty()) {
            return List.of();
        }
        try {
            client.write(DATABASE, null, InfluxDB.ConsistencyLevel.ONE, TimeUnit.MILLISECONDS, lines);
            return List.of();
        } catch (InfluxDBException e) {
            if (!(e.getCause() instanceof Declined declined)) {
                throw e;
            }
            if (declined.status == 404) {
                createDatabase();
            }
            if (declined.status != 400 && declined.status != 413 && declined.status != 422) {
                throw e;
            }
            if (lines.size() == 1) {
                return List.of(new Refused(lines.get(0), String.valueOf(declined.getMessage())));
            }
            // Writing a point twice is harmless, so halving finds the bad ones without reading error texts.
            int half = lines.size() / 2;
            return Stream.concat(
                            write(lines.subList(0, half)).stream(), write(lines.subList(half, lines.size())).stream())
                    .toList();
        }
    }

    @Override
    public void close() {
        client.close();
    }

    /** The client's exceptions lose the HTTP status, which alone tells a bad point from a bad moment. */
    private static Response keepStatus(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        if (response.isSuccessful()) {
            return response;
        }
        try (response) {
            throw new Declined(response.code(), response.peekBody(2000).string().strip());
        }
    }

    private static final class Declined extends IOException {
        private final int status;

        Declined(int status, String body) {
            super("InfluxDB answered " + status + " " + body);
            this.status = status;
        }
    }
}
