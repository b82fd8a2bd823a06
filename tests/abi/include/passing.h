/* What the vendors' APIs lack, for the seeded faults: signed bit fields, and records that Rust cannot pass by value. */
struct Shifted { unsigned first : 3, second : 5; int rest; };
struct Signed { int dx : 4; };
struct AlsoSigned { short dy : 9; };

struct Nothing {};
struct alignas(16) WithGap { float a; };
struct WithNothing { Nothing nothing; float x; };

extern "C" {
void takeWithGap(WithGap);
void takeWithNothing(WithNothing);
}
