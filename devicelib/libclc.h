// The functions that are taken from libclc, under their OpenCL names.
#pragma once

namespace heddle::math::libclc {

double sin(double) __asm__("_Z3sind");
double cos(double) __asm__("_Z3cosd");
double tan(double) __asm__("_Z3tand");
float asin(float) __asm__("_Z4asinf");
double asin(double) __asm__("_Z4asind");
float acos(float) __asm__("_Z4acosf");
double acos(double) __asm__("_Z4acosd");
double lgamma(double) __asm__("_Z6lgammad");

} // namespace heddle::math::libclc
