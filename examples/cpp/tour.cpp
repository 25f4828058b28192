// Simulated annealing for a travelling salesman, as a command: a process for each game.
// Usage: tour SEED. It reads its constants from the environment and prints the tour's length.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>
#include <vector>

// The tuner's value while it runs, and the given one in the contest.
static double tuned(const char* variable, double usual) {
    const char* text = std::getenv(variable);
    return text ? std::atof(text) : usual;
}

constexpr double START_HEAT = 100.0;
constexpr double END_HEAT = 10.0;
constexpr int REACH = 20;

int main(int argc, char** argv) {
    const double start_heat = tuned("TUNE_START_HEAT", START_HEAT);
    const double end_heat = tuned("TUNE_END_HEAT", END_HEAT);
    const int reach = static_cast<int>(tuned("TUNE_REACH", REACH));
    const int cities = 100, steps = 30000;

    std::mt19937 random(argc > 1 ? std::atoi(argv[1]) : 0);
    std::vector<std::pair<double, double>> tour(cities);
    for (auto& city : tour) city = {random() % 1000, random() % 1000};
    const auto distance = [&](int from, int to) {
        const auto &a = tour[from % cities], &b = tour[to % cities];
        return std::hypot(a.first - b.first, a.second - b.second);
    };

    for (int step = 0; step < steps; step++) {
        const double heat = start_heat * std::pow(end_heat / start_heat, 1.0 * step / steps);
        const int span = 2 + random() % (reach - 1), from = random() % (cities - span), to = from + span;
        const double change = distance(from, to) + distance(from + 1, to + 1) - distance(from, from + 1) - distance(to, to + 1);
        if (change < -heat * std::log((random() + 1.0) / 4294967296.0)) {
            std::reverse(tour.begin() + from + 1, tour.begin() + to + 1);
        }
    }

    double length = 0;
    for (int city = 0; city < cities; city++) length += distance(city, city + 1);
    std::printf("%.1f\n", length);
}
