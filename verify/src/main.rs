/// Once it has freed a block of this size, glibc keeps twice as much free memory. It would otherwise
/// hand each batch's buffers back to the system, and fault them in again for the next.
const KEPT_BYTES: usize = 30 << 20;

fn main() -> std::process::ExitCode {
    let mut block = Vec::<u8>::new();
    drop(std::hint::black_box(block.try_reserve(KEPT_BYTES).map(|()| block)));
    counterplay::run_command_line()
}
