package dev.pgtremor.sinks.influx;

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

/** The pgtremor database on an InfluxDB server. Every method blocks. The client's own batching, which drops points, stays off. */
public final class Influx implements AutoCloseable {
    private static final String DATABASE = "pgtremor";

    private final InfluxDB client;

    public Influx(String url) {
        client = InfluxDBFactory.connect(
                url,
                new OkHttpClient.Builder()
                        .proxy(java.net.Proxy.NO_PROXY)
                        .readTimeout(Duration.ofSeconds(30))
                        .addInterceptor(Influx::keepStatus));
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
