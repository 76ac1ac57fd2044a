package dev.pgtremor.producers.sampling;

/** The SQL that describes a server when the sampler connects, for PostgreSQL 12 to 18. */
final class ServerQueries {
    static final String IDENTITY = """
            select current_setting('server_version'), current_setting('server_version_num')::int,
                   (extract(epoch from pg_postmaster_start_time()) * 1000)::bigint, pg_backend_pid(),
                   pg_has_role('pg_read_all_stats', 'usage')""";

    /** The slots that are left for clients like us, beside our own. */
    static final String FREE_SLOTS = """
            select current_setting('max_connections')::int
                 - case current_setting('is_superuser') when 'on' then 0 else current_setting('superuser_reserved_connections')::int end
                 - (select count(*) from pg_catalog.pg_stat_get_activity(null) where datid is not null and usesysid is not null)""";

    /** An allow-list, because other settings can hold passwords: primary_conninfo, archive_command, an extension's own. */
    static final String SETTINGS = """
            select name, current_setting(name) from pg_catalog.pg_settings
            where source not in ('default', 'override') and setting is distinct from boot_val and name ~ ('^(' ||
              'autovacuum.*|backend_flush_after|bgwriter_.*|checkpoint_.*|commit_delay|commit_siblings|data_checksums|' ||
              'debug_io_direct|default_transaction_isolation|effective_.*|enable_.*|fsync|full_page_writes|huge_page.*|' ||
              'io_.*|jit|log_min_duration_statement|log_statement|maintenance_.*|max_connections|' ||
              'max_locks_per_transaction|max_parallel_.*|max_wal_size|max_worker_processes|min_wal_size|' ||
              'old_snapshot_threshold|plan_cache_mode|shared_preload_libraries|ssl|synchronous_commit|track_.*|' ||
              'vacuum_.*|wal_.*|work_mem|.*_buffers|.*_cost)$') and name not like '%.%'""";

    private ServerQueries() {}
}
