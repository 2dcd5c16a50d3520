# Says which Python this is, and which GPUs it can reach.
import ctypes
import sys

print("Python %s at %s" % (sys.version.split()[0], sys.executable))
try:
    driver = ctypes.CDLL("libcuda.so.1")
except OSError:
    print("This machine has no NVIDIA driver")
else:
    count = ctypes.c_int(0)
    driver.cuInit(0)
    driver.cuDeviceGetCount(ctypes.byref(count))
    print("The driver shows %d GPU(s)" % count.value)
