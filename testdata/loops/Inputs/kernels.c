// Loops that LLVM pipelines rightly.

// Only alias information shows the load and the store apart.
void scale(int *restrict to, const int *restrict from, int n, int k) {
#pragma nounroll
  for (int i = 0; i < n; i++)
    to[i] = (from[i] * k >> 3) * k;
}

// The result is read after the loop, and by the next loop.
int energy(const short *x, int *restrict to, int n) {
  int sum = 0;
#pragma nounroll
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i] >> 2;
#pragma nounroll
  for (int i = 0; i < n; i++)
    to[i] = (x[i] * sum >> 3) * sum;
  return sum;
}

// The instructions have no definitions, and the trip count is a constant.
float dot(const float *a, const float *b) {
  float sum = 0;
#pragma nounroll
  for (int i = 0; i < 100; i++)
    sum += a[i] * b[i] * b[i];
  return sum;
}

typedef short vector __attribute__((vector_size(128)));

void square(vector *restrict to, const vector *restrict from, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++)
    to[i] = (from[i] * from[i] ^ 2) + from[i];
}
