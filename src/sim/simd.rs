//! The choice of vector instructions, made once at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let best = match std::env::var("TUNE_SIMD").as_deref() {
        Ok("avx2") => best.as_avx2().map_or(best, Level::Avx2),
        Ok("sse4.2") => best.as_sse4_2().map_or(best, Level::Sse4_2),
        Ok("sse2") => best.as_sse2().map_or(best, Level::Sse2),
        _ => best,
    };
    best
});

/// The widest instructions that the processor has, unless `TUNE_SIMD` caps them at `avx2`, `sse4.2` or `sse2`.
pub fn level() -> Level {
    *LEVEL
}
