// A library loaded at run time, so that a node without it still runs the other tests. C++03.
#pragma once

#include <dlfcn.h>

#include <string>

namespace bench {

// Never unloaded: NVIDIA's libraries run exit handlers of their own.
class SharedLibrary {
 public:
  SharedLibrary() : handle_(NULL) {}

  bool open(const std::string& name) {
    if (handle_ == NULL) handle_ = dlopen(name.c_str(), RTLD_NOW);
    return loaded();
  }

  bool loaded() const { return handle_ != NULL; }

  // Null when the library or the function is missing.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(loaded() ? dlsym(handle_, name) : NULL);
  }

 private:
  void* handle_;
};

}  // namespace bench
