package dev.pgtremor.core.events;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What an event says. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = RunStart.class, name = "start"),
    @JsonSubTypes.Type(value = Interval.class, name = "interval"),
    @JsonSubTypes.Type(value = Latencies.class, name = "latencies"),
    @JsonSubTypes.Type(value = Joined.class, name = "joined"),
    @JsonSubTypes.Type(value = ToolLine.class, name = "line"),
    @JsonSubTypes.Type(value = Summary.class, name = "summary"),
    @JsonSubTypes.Type(value = ServerInfo.class, name = "server_info"),
    @JsonSubTypes.Type(value = HostInfo.class, name = "host_info"),
    @JsonSubTypes.Type(value = ServerSample.class, name = "server"),
    @JsonSubTypes.Type(value = WaitSample.class, name = "waits"),
    @JsonSubTypes.Type(value = HostSample.class, name = "host"),
    @JsonSubTypes.Type(value = ServerLog.class, name = "server_log"),
    @JsonSubTypes.Type(value = Usage.class, name = "usage"),
    @JsonSubTypes.Type(value = Profile.class, name = "profile"),
    @JsonSubTypes.Type(value = Partner.class, name = "partner"),
    @JsonSubTypes.Type(value = Heartbeat.class, name = "heartbeat"),
    @JsonSubTypes.Type(value = RunEnd.class, name = "end")
})
public sealed interface Payload
        permits RunStart,
                Interval,
                Latencies,
                Joined,
                ToolLine,
                Summary,
                ServerInfo,
                HostInfo,
                ServerSample,
                WaitSample,
                HostSample,
                ServerLog,
                Usage,
                Profile,
                Partner,
                Heartbeat,
                RunEnd {}
