package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.ServerInfo;

/** The SQL that describes a server when the sampler connects, for PostgreSQL 12 to 18. */
final class ServerQueries {
    static final String IDENTITY = """
            select current_setting('server_version'), current_setting('server_version_num')::int,
                   (extract(epoch from pg_postmaster_start_time()) * 1000)::bigint, pg_backend_pid(),
                   pg_has_role('pg_read_all_stats', 'usage'), pg_has_role('pg_read_all_settings', 'usage')""";

    /**
     * The connections that the role and the database in the parameters can still open, by each limit that our own
     * connection counts against. Superusers obey only max_connections. From 16, others also leave reserved_connections
     * alone, unless they are members of pg_use_reserved_connections.
     */
    static final String FREE_SLOTS = """
            with used as (select datid, usesysid from pg_catalog.pg_stat_get_activity(null)
                          where datid is not null and usesysid is not null)
            select current_setting('max_connections')::int - (select count(*) from used)
                     - case when r.rolsuper then 0 else current_setting('superuser_reserved_connections')::int
                         + case when pg_has_role(r.oid, to_regrole('pg_use_reserved_connections')::oid, 'usage') then 0
                             else coalesce(current_setting('reserved_connections', true)::int, 0) end end,
                   case when r.rolname = session_user and r.rolconnlimit >= 0 and not r.rolsuper
                     then r.rolconnlimit - (select count(*) from used where usesysid = r.oid) end,
                   case when d.datname = current_database() and d.datconnlimit >= 0 and not r.rolsuper
                     then d.datconnlimit - (select count(*) from used where datid = d.oid) end
            from pg_catalog.pg_roles r, pg_catalog.pg_database d where r.rolname = ? and d.datname = ?""";

    /** An allow-list, because other settings can hold passwords: primary_conninfo, archive_command, an extension's own. */
    static final String SETTINGS = """
            select name, current_setting(name) from pg_catalog.pg_settings
            where name in ('ALWAYS') or
              source not in ('default', 'override') and setting is distinct from boot_val and name ~ ('^(' ||
              'autovacuum.*|backend_flush_after|bgwriter_.*|checkpoint_.*|commit_delay|commit_siblings|' ||
              'debug_io_direct|default_transaction_isolation|effective_.*|enable_.*|fsync|full_page_writes|huge_page.*|' ||
              'io_.*|jit|log_min_duration_statement|log_statement|maintenance_.*|max_connections|' ||
              'max_locks_per_transaction|max_parallel_.*|max_wal_size|max_worker_processes|min_wal_size|' ||
              'old_snapshot_threshold|plan_cache_mode|shared_preload_libraries|ssl|synchronous_commit|track_.*|' ||
              'vacuum_.*|wal_.*|work_mem|.*_buffers|.*_cost)$') and name not like '%.%'""".replace("ALWAYS", String.join("', '", ServerInfo.ALWAYS_RECORDED));

    private ServerQueries() {}
}
