// This is compiled for one old GPU alone.
namespace API {
__global__ void elsewhere() {}
}
