// The C++ of constants.rs.
union Word { int whole; float real; };
union Number { unsigned char small; long long large; };
struct Tagged { int tag; union { char letter; int code; }; };
struct Shape { dim3 block; float2 scale; };
struct Named { const char *name; int id; };
struct Partly { int known; int later; };
struct Padded { unsigned char first; unsigned second; };
typedef int Slot;

constexpr Word WHOLE = {7};
constexpr Shape SHAPE = {dim3(1, 7, 1), {2.f, 3.f}};
constexpr Shape SHAPE_LIST[] = {{dim3(1, 1, 1), {2.f, 7.f}}};
constexpr Named NAMELESS = {nullptr, 7};

constexpr Number SMALL = {1};
constexpr Tagged NESTED = {1, {'a'}};
constexpr Partly UNSET = {1, 0};
constexpr int UNSET_LIST[] = {0, 0};
constexpr Slot UNSET_NUMBER = 0;
constexpr Padded FOREIGN = {1, 2};
constexpr Named UNENDED = {"name", 1};
constexpr Named WILD = {"name", 1};
